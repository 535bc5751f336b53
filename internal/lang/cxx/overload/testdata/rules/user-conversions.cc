struct Name { Name(const char *); };
struct Count { explicit Count(int); };
struct Handle { operator int() const; explicit operator bool() const; };
void /*=name*/f(Name); void f(Count); void /*=rest*/f(...);
void /*=number*/g(int); void g(double); void g(bool);
void h(Name); void /*=truth*/h(bool);
struct Wrapped { Wrapped(Name); };
void i(Wrapped); void /*=last*/i(...);
void use(Handle handle) { /*>name*/f("x"); /*>rest*/f(1); /*>number*/g(handle); /*>truth*/h("x"); /*>last*/i("x"); }
