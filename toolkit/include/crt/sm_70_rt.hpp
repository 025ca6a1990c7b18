/* clang's headers include this. Ours has it all in pitchwise_toolkit/intrinsics.h. */
