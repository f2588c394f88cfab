# A firmware image with Tagtone in it. Configure it with one of the toolchain files here.
cmake_minimum_required(VERSION 3.21)
project(TagtoneBareMetal LANGUAGES C)

add_subdirectory(../.. tagtone)

set(model "${Tagtone_MODEL_DIR}/nano.tagtone")
find_program(TAGTONE_COMMAND tagtone REQUIRED)
add_custom_command(OUTPUT nano.h
  COMMAND "${TAGTONE_COMMAND}" model pack "${model}" --header -o nano.h
  DEPENDS "${model}" "${TAGTONE_COMMAND}"
  VERBATIM)

add_executable(firmware.elf main.c board.c nano.h)
target_include_directories(firmware.elf PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(firmware.elf PRIVATE Tagtone::static)
target_link_options(firmware.elf PRIVATE -nostartfiles -Wl,-z,noexecstack "-T${CMAKE_CURRENT_SOURCE_DIR}/board.ld")
