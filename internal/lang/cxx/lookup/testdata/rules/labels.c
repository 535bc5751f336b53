int /*=variable*/done;
void f(void) { goto /*>first*/done; { /*=first*/done: /*>variable*/done++; } }
void g(void) { void *p = &&/*>second*/done; /*=second*/done: goto *p; }
