// What a compiler for 64-bit Linux defines before any file is read, and the types that every system header has.
#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __clang__ 1
#define __clang_major__ 16
#define __clang_minor__ 0
#define __clang_patchlevel__ 0
#define __linux__ 1
#define __unix__ 1
#define __ELF__ 1
#define __x86_64__ 1
#define __SSE__ 1
#define __SSE2__ 1
#define __LP64__ 1
#define _LP64 1
#define __CHAR_BIT__ 8
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_LONG__ 8
#define __SIZEOF_INT__ 4
#define __SIZEOF_INT128__ 16
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ 1234
#define __LITTLE_ENDIAN__ 1
#define __SIZE_TYPE__ unsigned long
#define __PTRDIFF_TYPE__ long
#define __FILE__ ""
#define __LINE__ 1
#define __COUNTER__ 0

#ifdef __cplusplus
#define __cpp_constexpr 201603L
#define __cpp_rvalue_references 200610L
#define __cpp_variadic_templates 200704L
#define __cpp_exceptions 199711L
#define __cpp_rtti 199711L
#define __EXCEPTIONS 1
#define __GXX_RTTI 1
#define __GXX_EXPERIMENTAL_CXX0X__ 1
#else
#define __STDC_VERSION__ 201710L
typedef int wchar_t;
#endif

typedef unsigned long size_t, uintptr_t, uint64_t, uintmax_t, uint_fast64_t, uint_least64_t;
typedef long ptrdiff_t, ssize_t, intptr_t, int64_t, intmax_t, off_t, time_t, int_fast64_t, int_least64_t;
typedef unsigned uint32_t, uint_least32_t, mode_t;
typedef int int32_t, int_least32_t, pid_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef short int16_t, int_least16_t;
typedef unsigned char uint8_t, uint_fast8_t, uint_least8_t;
typedef signed char int8_t, int_fast8_t, int_least8_t;
typedef unsigned __int128 __uint128_t;
typedef __int128 __int128_t;
typedef struct __file FILE;
extern const char __func__[], __FUNCTION__[], __PRETTY_FUNCTION__[];
size_t strlen(const char *);
