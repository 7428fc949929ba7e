// Containers cross as streams of bytes: a length, then the items. The lines that name
// `std::string` are left out where no signature has one.
struct writer {
    std::vector<char> bytes;
    void add(const void* p, slot n) { bytes.insert(bytes.end(), (const char*)p, (const char*)p + n); }
    template <class T> void put(const T& x) { add(&x, sizeof x); }
    template <class T> void put(const std::vector<T>& v) { put(slot(v.size())); for (const T& x : v) put(x); }
    template <class T, class U> void put(const std::pair<T, U>& x) { put(x.first); put(x.second); }
    void put(const std::string& s) { put(slot(s.size())); add(s.data(), s.size()); }
    template <class T> slot send(const T& x) { bytes.clear(); put(x); return slot(bytes.data()); }
};
struct reader {
    const char* p;
    reader(slot s) : p((const char*)s) {}
    template <class T> void get(T& x) { __builtin_memcpy(&x, p, sizeof x); p += sizeof x; }
    template <class T> void get(std::vector<T>& v) {
        slot n;
        get(n);
        v.clear();
        v.reserve(n);
        for (T x; n--; v.push_back(std::move(x))) get(x);
    }
    template <class T, class U> void get(std::pair<T, U>& x) { get(x.first); get(x.second); }
    void get(std::string& s) { slot n; get(n); s.assign(p, n); p += n; }
};
