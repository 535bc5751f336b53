struct Size { int width; }; struct Span { int first; };
void /*=size*/f(Size); void /*=span*/f(Span);
void only(Span);
void g() { only({./*>Span::first*/first = 1}); /*>any AmbiguousCall*/f({.first = 1}); }
