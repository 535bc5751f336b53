struct A { int n; };
struct B { int n; };
typedef A /*=outer*/Item;
struct Holder {
  struct Early { /*>outer*/Item item; };
  struct Late { typedef B Item; Item item; };
};
int f(Holder::Early e, Holder::Late l) { return e.item./*>A::n*/n + l.item./*>B::n*/n; }
