#include <assert.h>
#include <stdarg.h>
#include <stddef.h>
struct item { int n; size_t size; };
size_t f(struct item *p, va_list list) {
  assert(p->/*>item::n*/n);
  return offsetof(struct item, /*>item::size*/size) + va_arg(list, struct item *)->/*>item::n*/n;
}
