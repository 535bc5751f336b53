#undef assert
#define assert(...) ((void)(__VA_ARGS__))
#ifndef __cplusplus
#define static_assert _Static_assert
#endif
