cmake_minimum_required(VERSION 3.21)
project(TagtoneExamples LANGUAGES C CXX)

find_package(Tagtone 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(opinions opinions.c)
target_link_libraries(opinions PRIVATE Tagtone::static)

add_executable(threads threads.cpp)
target_compile_features(threads PRIVATE cxx_std_17)
target_link_libraries(threads PRIVATE Tagtone::shared Threads::Threads)
