#include "app/export/markdown_files.hpp"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QUrl>
#include <map>

#include "app/export/svg_figures.hpp"
#include "core/report/markdown_writer.hpp"

namespace fitscope::ui {
namespace {

// File names and their content.
using Pictures = std::map<std::string, std::string>;

constexpr int kDigitsInPictureName = 16;

std::string pictureName(const std::string& svg) {
    const QByteArray hash = QCryptographicHash::hash(svg, QCryptographicHash::Sha256);
    return fmt::format("figure-{}.svg", hash.toHex().left(kDigitsInPictureName).toStdString());
}

// Only files that an export could have made.
std::vector<std::string> picturesIn(const QDir& folder) {
    static const QRegularExpression kOurs(
        QStringLiteral(R"(^figure-[0-9a-f]{%1}\.svg$)").arg(kDigitsInPictureName));
    std::vector<std::string> names;
    for (const QString& name : folder.entryList(QDir::Files).filter(kOurs)) {
        names.push_back(name.toStdString());
    }
    return names;
}

Status writePictures(const std::filesystem::path& folder, const Pictures& pictures) {
    std::error_code problem;
    std::filesystem::create_directory(folder, problem);
    if (problem) {
        return inFile({"the folder for the pictures cannot be made: " + problem.message()},
                      fromPath(folder));
    }
    for (const auto& [name, svg] : pictures) {
        if (Status written = writeFileAtomically(fromPath(folder / name), svg); !written) {
            return written;
        }
    }
    return {};
}

}  // namespace

Status writeMarkdownFiles(const Dossier& dossier, const Report& report, const std::string& path) {
    const std::string folderName = fromPath(toPath(path).stem()) + "-figures";
    const std::filesystem::path folderPath = toPath(path).parent_path() / toPath(folderName);
    const std::string folderUrl =
        QUrl::toPercentEncoding(QString::fromStdString(folderName)).toStdString();
    Pictures pictures;
    const std::string markdown = toMarkdown(report, [&](const FigureSpec& spec) {
        const std::string svg = figureSvg(dossier, spec);
        return folderUrl + "/" + pictures.emplace(pictureName(svg), svg).first->first;
    });

    QDir folder(QString::fromStdString(fromPath(folderPath)));
    const bool folderExisted = folder.exists();
    const std::vector<std::string> old = picturesIn(folder);
    Status written = writePictures(folderPath, pictures).and_then([&] {
        return writeFileAtomically(path, markdown);
    });
    folder.refresh();
    for (const std::string& name : picturesIn(folder)) {
        if (written ? !pictures.contains(name) : !contains(old, name)) {
            folder.remove(QString::fromStdString(name));
        }
    }
    if (!written && !folderExisted) {
        QDir().rmdir(folder.path());
    }
    return written;
}

}  // namespace fitscope::ui
