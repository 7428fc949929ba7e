// Stands in for a judge that keeps its `main` hidden. It reads one JSON value for each parameter,
// and prints the result as one.
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>
#include <utility>
#include <vector>

namespace judge_json {

class Reader {
    std::string text;
    const char* at;
    const char* parameter = "";

    [[noreturn]] void fail(const char* expected) {
        int line = 1;
        for (const char* letter = text.c_str(); letter < at; letter++) line += *letter == '\n';
        std::string found = std::string(at).substr(0, strcspn(at, "\r\n")).substr(0, 30);
        found = found.empty() ? "nothing" : "`" + found + "`";
        fprintf(stderr, "the input is wrong on line %d, %s: expected %s, and found %s\n"
                "An input has one JSON value per line, and one line per parameter.\n",
                line, parameter, expected, found.c_str());
        exit(2);
    }

    bool skip(const char* word) {
        if (strncmp(at, word, strlen(word))) return false;
        at += strlen(word);
        return true;
    }

    // An editor may add a byte order mark, and a web page no-break spaces.
    void skip_blanks() {
        do at += strspn(at, " \t\r\n");
        while (skip("\xef\xbb\xbf") || skip("\xc2\xa0"));
    }

    bool accept(const char* word) {
        skip_blanks();
        return skip(word);
    }

    void expect(const char* word, const char* expected) {
        if (!accept(word)) fail(expected);
    }

    long long integer(long long least, long long most, const char* expected) {
        skip_blanks();
        char* end;
        errno = 0;
        long long value = strtoll(at, &end, 10);
        if (end == at || errno || value < least || value > most || (*end && strchr(".eE", *end))) fail(expected);
        at = end;
        return value;
    }

    unsigned code_unit() {
        unsigned unit = 0;
        for (int digit = 0; digit < 4; digit++, at++) {
            if (!*at || !strchr("0123456789abcdefABCDEF", *at)) fail("four hexadecimal digits");
            unit = unit * 16 + (*at <= '9' ? *at - '0' : (*at | 32) - 'a' + 10);
        }
        return unit;
    }

    void escape(std::string& into) {
        if (!skip("u")) {
            const char *names = "\"\\/bfnrt", *name = *at ? strchr(names, *at) : nullptr;
            if (!name) fail("an escape such as \\n");
            into += "\"\\/\b\f\n\r\t"[name - names];
            at++;
            return;
        }
        unsigned code = code_unit();
        if (code >> 10 == 0xd800 >> 10 && skip("\\u")) code = 0x10000 + ((code & 1023) << 10) + (code_unit() & 1023);
        int more = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
        into += char(more ? 0x780 >> more | code >> 6 * more : code);
        while (more--) into += char(0x80 | (code >> 6 * more & 63));
    }

    void get(int& value) { value = integer(INT_MIN, INT_MAX, "an integer that fits `int`"); }
    void get(long long& value) { value = integer(LLONG_MIN, LLONG_MAX, "an integer that fits `long long`"); }

    void get(bool& value) {
        value = accept("true");
        if (!value) expect("false", "true or false");
    }

    void get(double& value) {
        skip_blanks();
        char* end;
        value = strtod(at, &end);
        if (end == at) fail("a number");
        at = end;
    }

    void get(std::string& value) {
        expect("\"", "a string in double quotes");
        while (!skip("\"")) {
            if (!*at || *at == '\n') fail("the end of the string");
            if (skip("\\")) escape(value);
            else value += *at++;
        }
    }

    template <class T> void get(std::vector<T>& items) {
        expect("[", "an array");
        if (accept("]")) return;
        do {
            T item;
            get(item);
            items.push_back(std::move(item));
        } while (accept(","));
        expect("]", "a comma or the end of the array");
    }

    template <class T, class U> void get(std::pair<T, U>& pair) {
        expect("[", "an array of two");
        get(pair.first);
        expect(",", "an array of two");
        get(pair.second);
        expect("]", "an array of two");
    }

public:
    Reader() {
        char block[1 << 14];
        while (size_t count = fread(block, 1, sizeof block, stdin)) text.append(block, count);
        at = text.c_str();
    }

    template <class T> T argument(const char* name) {
        parameter = name;
        T value;
        get(value);
        return value;
    }

    void finish() {
        parameter = "after the last parameter";
        skip_blanks();
        if (*at) fail("nothing");
        std::string().swap(text);
    }
};

// Takes the standard output for the result, so that what the solution prints goes to standard error.
class Writer {
    FILE* out = fdopen(dup(1), "wb");

    void put(int value) { fprintf(out, "%d", value); }
    void put(long long value) { fprintf(out, "%lld", value); }
    void put(bool value) { fputs(value ? "true" : "false", out); }

    // With the fewest digits that give the same number back.
    void put(double value) {
        char text[32];
        for (int digits = 15; digits <= 17; digits++) {
            snprintf(text, sizeof text, "%.*g", digits, value);
            if (strtod(text, nullptr) == value) break;
        }
        fprintf(out, "%s%s", text, strpbrk(text, ".en") ? "" : ".0");
    }

    void put(const std::string& value) {
        const char* escaped = "\"\\\b\f\n\r\t";
        fputc('"', out);
        for (unsigned char letter : value) {
            const char* found = letter ? strchr(escaped, letter) : nullptr;
            if (found) fprintf(out, "\\%c", "\"\\bfnrt"[found - escaped]);
            else if (letter < ' ') fprintf(out, "\\u%04x", letter);
            else fputc(letter, out);
        }
        fputc('"', out);
    }

    template <class T> void put(const std::vector<T>& items) {
        fputc('[', out);
        for (size_t index = 0; index < items.size(); index++) {
            if (index) fputc(',', out);
            put(static_cast<const T&>(items[index]));
        }
        fputc(']', out);
    }

    template <class T, class U> void put(const std::pair<T, U>& pair) {
        fputc('[', out);
        put(pair.first);
        fputc(',', out);
        put(pair.second);
        fputc(']', out);
    }

public:
    Writer() { dup2(2, 1); }

    template <class T> int finish(const T& result) {
        put(result);
        fputc('\n', out);
        return fclose(out) != 0;
    }
};

}
