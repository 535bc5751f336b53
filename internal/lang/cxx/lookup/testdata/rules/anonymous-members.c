struct packet { union { int /*=word*/word; struct { char /*=low*/low, high; }; }; struct { int /*=len*/len; } head; };
int f(struct packet *p) { return p->/*>word*/word + p->/*>low*/low + p->head./*>len*/len; }
struct packet zero = { ./*>low write*/low = 1, .head./*>len write*/len = 2 };
