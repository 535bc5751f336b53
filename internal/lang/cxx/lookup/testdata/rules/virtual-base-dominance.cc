struct Stream { virtual void close(); };
struct Reader : virtual Stream {};
struct Writer : virtual Stream { void close() override; };
struct File : Reader, Writer {};
void f(File &file) { file./*>Writer::close*/close(); }
