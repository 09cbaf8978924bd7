# The fuzzer, as a project of its own that scripts/fuzz builds with clang.
cmake_minimum_required(VERSION 3.20)
project(weft_fuzz LANGUAGES C)

set(WEFT_SANITIZE address,undefined)
add_compile_options(-fsanitize=fuzzer-no-link)
add_subdirectory(../.. weft EXCLUDE_FROM_ALL)

add_executable(fuzzer fuzzer.c ../support/fuzz_harness.c ../support/testing.c)
target_include_directories(fuzzer PRIVATE .. ../../src)
target_compile_definitions(fuzzer PRIVATE _XOPEN_SOURCE=700)
target_compile_options(fuzzer PRIVATE -fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -g1)
target_link_libraries(fuzzer PRIVATE weft_objects cmocka)
# No input may read or write another file, or start a program.
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer,${WEFT_SANITIZE}
                    LINKER:--wrap=input_open,--wrap=weft_output_open,--wrap=script_run)
