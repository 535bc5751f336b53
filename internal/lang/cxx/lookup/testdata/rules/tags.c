struct /*=tag*/list { struct /*>tag*/list */*=field*/list; struct /*=nested*/item { int n; } first; enum { /*=empty*/EMPTY } state; };
typedef struct list /*=alias*/list;
int f(/*>alias*/list *l, struct /*>nested*/item i) { return l->/*>field*/list->first./*>item::n*/n + /*>empty*/EMPTY; }
int g(void) { struct /*=local*/list { int /*=own*/first; } l; struct /*>local*/list *p = &l; return p->/*>own*/first; }
int h(void) { struct outer { struct /*=deep*/item { int /*=deep_n*/n; } i; }; struct /*>deep*/item i; return i./*>deep_n*/n; }
