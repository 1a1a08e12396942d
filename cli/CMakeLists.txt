find_package(CLI11 REQUIRED)

add_executable(mesolith-fem fem_worker.cpp)
target_link_libraries(mesolith-fem PRIVATE mesolith_verification mesolith_jobs)

add_executable(mesolith-pinn pinn_worker.cpp)
target_link_libraries(mesolith-pinn PRIVATE mesolith_training mesolith_jobs)

add_executable(mesolith-ml ml_worker.cpp)
target_link_libraries(mesolith-ml PRIVATE mesolith_learning mesolith_jobs)

add_executable(mesolith
  case_commands.cpp evaluate.cpp fib.cpp inverse.cpp learning_commands.cpp learning_output.cpp main.cpp network.cpp output.cpp
  pipeline.cpp predict.cpp probe.cpp section.cpp summary.cpp synthetic.cpp verify.cpp)
target_link_libraries(mesolith PRIVATE mesolith_jobs mesolith_mesh mesolith_ml mesolith_pinn mesolith_validation mesolith_fitting
  CLI11::CLI11 fmt::fmt)
add_dependencies(mesolith mesolith-fem mesolith-ml mesolith-pinn)
