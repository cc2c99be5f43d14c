# cmake -DINPUT=file -DOUTPUT=file.c -DNAME=symbol -P embed.cmake writes a file's bytes, and a final 0, as a C array.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"render/embedded.h\"\nconst unsigned char ${NAME}[] = {\n${bytes}0};\n")
