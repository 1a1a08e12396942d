set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_library(mesolith_jobs
  folder_lock.cpp grid.cpp libraries.cpp local_crew.cpp output_folder.cpp rank_crew.cpp scheduler.cpp signals.cpp
  slurm.cpp sockets.cpp worker.cpp)
target_link_libraries(mesolith_jobs PUBLIC mesolith_io PRIVATE MPI::MPI_CXX)
