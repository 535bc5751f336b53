// The usual configuration of LLVM on Linux.
#pragma once
#define LLVM_ON_UNIX 1
#define LLVM_ENABLE_THREADS 1
#define LLVM_HAS_ATOMICS 1
#define HAVE_UNISTD_H 1
#define HAVE_PTHREAD_H 1
#define LLVM_ENABLE_ABI_BREAKING_CHECKS 0
