enum class Color { red, green };
int red;
bool f(Color c) { using enum /*>Color*/Color; return c == /*>Color::red*/red; }
