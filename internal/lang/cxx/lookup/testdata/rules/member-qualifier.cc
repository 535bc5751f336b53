struct Base { int n; };
namespace other { struct Base { int n; }; struct Leaf : Base {}; }
int f(other::Leaf l) { return l./*>other::Base*/Base::/*>other::Base::n*/n; }
