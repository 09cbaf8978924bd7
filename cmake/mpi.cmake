# Only this program links MPI, so that the library and `weft` run where there is none.
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  file(GLOB mpi_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cli/mpi/*.c)
  add_executable(weft_mpi_program ${mpi_sources})
  set_target_properties(weft_mpi_program PROPERTIES OUTPUT_NAME weft-mpi ENABLE_EXPORTS ON)
  target_link_libraries(weft_mpi_program PRIVATE weft_cli weft_objects MPI::MPI_C)
endif()
