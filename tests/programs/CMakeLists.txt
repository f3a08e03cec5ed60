# Ordinary Pico SDK programs, with the SDK's own start-up and linker scripts.
cmake_minimum_required(VERSION 3.25)
set(PICO_NO_PICOTOOL 1)
include(${PICO_SDK_PATH}/pico_sdk_init.cmake)
project(programs C CXX ASM)
pico_sdk_init()

function(program name source)
    add_executable(${name} ${source})
    target_compile_definitions(${name} PRIVATE PICO_CXX_DISABLE_ALLOCATION_OVERRIDES=1)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Werror")
    target_link_libraries(${name} pico_stdlib ${ARGN})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()

program(tour tour.c hardware_interp hardware_watchdog pico_rand)

program(settings settings.c hardware_flash hardware_vreg pico_unique_id)

program(in_sram hello.c)
pico_set_binary_type(in_sram no_flash)

program(loader loader.c hardware_flash)

program(echo echo.c)
pico_enable_stdio_usb(echo 1)
target_compile_definitions(echo PRIVATE PICO_STDIO_USB_CONNECT_WAIT_TIMEOUT_MS=200)
file(READ ${PICO_SDK_PATH}/src/rp2_common/pico_crt0/rp2040/memmap_default.ld script)
string(REPLACE [[INCLUDE "pico_flash_region.ld"]] "FLASH(rx) : ORIGIN = 0x10040000, LENGTH = 256k" script "${script}")
file(WRITE ${CMAKE_BINARY_DIR}/after_loader.ld "${script}")
pico_set_linker_script(echo ${CMAKE_BINARY_DIR}/after_loader.ld)

program(two_cores two_cores.c pico_multicore hardware_dma)
