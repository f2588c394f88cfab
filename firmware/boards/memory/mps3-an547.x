/* The code fits the tightly coupled memory, and the model lies in the QSPI flash. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 512K
    MODEL : ORIGIN = 0x28000000, LENGTH = 8192K
    RAM : ORIGIN = 0x21000000, LENGTH = 4096K
}

SECTIONS {
    .model : { *(.rodata.model) } > MODEL
}
