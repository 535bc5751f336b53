#define GETTER(T) T *item(int) const;
#define LET(v, e) int v = e
#define FIELD(name) int name##_; int get_##name();
#define GUARDED(x)
struct Base { int *item(int) const; };
struct Leaf : Base { /*=getter*/GETTER(char) FIELD(/*=size*/size) int mu; int n /*>GUARDED*/GUARDED(mu); };
char *f(Leaf l) { l./*>size*/get_size(); l./*>Leaf::n*/n; return l./*>getter*/item(0); }
int g() { LET(/*=local*/n, 1); return /*>local*/n; }
