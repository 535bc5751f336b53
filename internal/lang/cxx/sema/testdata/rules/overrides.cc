struct Top { virtual void /*=number*/f(int); virtual void /*=reading*/f(int) const; virtual Top */*=clone*/clone(); };
struct Mid : Top {};
struct Leaf : Mid { void /*>Leaf::f overrides=reading*/f(int) const; Leaf */*>Leaf::clone overrides=clone*/clone() final; };
void g(Leaf l, Top &t) { l.clone()->/*>Leaf::f*/f(1); t./*>number*/f(1); }
