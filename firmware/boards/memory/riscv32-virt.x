/* The machine has only RAM. QEMU loads the image into it, and zeroes what the image leaves out. */
MEMORY {
    FLASH : ORIGIN = 0x80000000, LENGTH = 16384K
    RAM : ORIGIN = 0x81000000, LENGTH = 4096K
}

ENTRY(_start)

SECTIONS {
    .text : { KEEP(*(.text.start)) *(.text .text.*) } > FLASH
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > FLASH
    .data : { *(.data .data.* .sdata .sdata.*) } > RAM
    .bss (NOLOAD) : { *(.bss .bss.* .sbss .sbss.*) . = ALIGN(4); _stack_end = .; } > RAM
    /DISCARD/ : { *(.eh_frame) }
}

_stack_start = ORIGIN(RAM) + LENGTH(RAM);
