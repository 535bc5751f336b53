struct Top {}; struct Mid : Top {}; struct Leaf : Mid {};
void /*=number*/put(int); void /*=text*/put(const char *);
void /*=top*/f(Top *); void /*=mid*/f(Mid *); void /*=untyped*/f(void *); void /*=truth*/f(bool);
void /*=changing*/g(int *); void /*=reading*/g(const int *);
void /*=null*/h(decltype(nullptr)); void h(char *);
void use(Leaf *l, int *p, const int *c, char name[4]) {
  /*>text*/put("x"); /*>number*/put(0); /*>text*/put(nullptr); /*>text*/put(name);
  /*>mid*/f(l); /*>untyped*/f(p); /*>truth*/f(c); /*>changing*/g(p); /*>reading*/g(c); /*>null*/h(nullptr);
}
