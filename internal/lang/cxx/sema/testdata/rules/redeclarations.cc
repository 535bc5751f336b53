typedef int Count;
void /*=number*/f(int); void /*=text*/f(const char *); void /*=array*/g(int[]);
void /*>number definition*/f(const Count n) {}
void /*>text definition*/f(char const *) {}
void /*>array*/g(int *) {}
int /*=global*/shared;
void h() { extern int /*>global*/shared; void /*>number*/f(int); /*>global*/shared++; }
struct S { void /*=changing*/get(); void /*=reading*/get() const; /*=to_int*/operator int(); /*=to_bool*/operator bool(); };
void S::/*>reading*/get() const {}
S::/*>to_bool*/operator bool() { return true; }
