class API_EXPORT Widget { public: API_CALL int size() const NOEXCEPT_MACRO; DECLARE_THINGS(Widget) int n; };
API_EXPORT Widget *make();
int f() { return make()->/*>Widget::size*/size() + make()->/*>Widget::n*/n; }
