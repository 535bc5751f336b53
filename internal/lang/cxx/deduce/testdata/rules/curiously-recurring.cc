template <class D> struct Fluent { D &self(); };
struct Builder : Fluent<Builder> { void build(); };
void f(Builder b) { b./*>Fluent::self*/self()./*>Builder::build*/build(); }
