#include <string>
#include <string_view>
void /*=text*/f(const char *); void /*=owned*/f(const std::string &); void /*=size*/f(size_t);
void /*=view*/g(std::string_view); void g(int);
void /*=copied*/h(const std::string &); void /*=moved*/h(std::string &&);
using namespace std::literals;
void use(std::string s) {
  /*>text*/f("x"); /*>owned*/f(s + "x"); /*>text*/f(s.c_str()); /*>size*/f(s.size()); /*>view*/g(s); /*>view*/g("x");
  /*>copied*/h(s); /*>moved*/h(std::move(s)); /*>moved*/h(s.substr(1)); /*>moved*/h("x"); /*>owned*/f("x"s); /*>view*/g("x"sv);
}
