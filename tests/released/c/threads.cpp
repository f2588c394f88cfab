// Analyses each review on a thread of its own, with one shared model: threads MODEL TEXT...

#include <fstream>
#include <future>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <tagtone.h>

namespace {

void check(tagtone_status status) {
    if (status != TAGTONE_OK) throw std::runtime_error(tagtone_status_message(status));
}

std::vector<tagtone_aspect> analyze(const tagtone_model *model, std::string_view text) {
    size_t size, count;
    check(tagtone_analyzer_size(model, 0, &size));
    std::vector<char> memory(size);
    tagtone_analyzer *analyzer;
    check(tagtone_analyzer_init(model, 0, memory.data(), size, &analyzer));

    std::vector<tagtone_aspect> aspects(2);
    tagtone_status status;
    do {
        status = tagtone_analyze(analyzer, text.data(), text.size(), aspects.data(),
                                 aspects.size(), &count);
        aspects.resize(count);
    } while (status == TAGTONE_ERROR_TOO_MANY_ASPECTS);
    check(status);
    return aspects;
}

}  // namespace

int main(int argc, char **argv) try {
    if (argc < 3) throw std::runtime_error("usage: threads MODEL TEXT...");
    std::ifstream file(argv[1], std::ios::binary);
    if (!file) throw std::runtime_error(std::string("cannot open ") + argv[1]);
    const std::string blob(std::istreambuf_iterator<char>(file), {});

    size_t size;
    check(tagtone_model_size(blob.data(), blob.size(), 0, &size));
    std::vector<char> memory(size);
    const tagtone_model *model;
    check(tagtone_model_init(blob.data(), blob.size(), 0, memory.data(), size, &model));

    const std::vector<std::string_view> texts(argv + 2, argv + argc);
    std::vector<std::future<std::vector<tagtone_aspect>>> answers;
    for (std::string_view text : texts) {
        answers.push_back(std::async(std::launch::async, analyze, model, text));
    }
    for (size_t i = 0; i < texts.size(); i++) {
        for (const tagtone_aspect &aspect : answers[i].get()) {
            std::cout << texts[i].substr(aspect.start, aspect.end - aspect.start) << ": "
                      << tagtone_polarity_name(aspect.polarity) << '\n';
        }
    }
} catch (const std::exception &error) {
    std::cerr << "threads: " << error.what() << '\n';
    return 1;
}
