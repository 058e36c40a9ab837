#pragma once

#include "core/target/target.hpp"

namespace fitscope {

[[nodiscard]] const std::vector<Board>& builtInBoards();
// A built-in board in any letter case, a board file or an ST .mpool file.
[[nodiscard]] Result<Board> findBoard(const std::string& idOrPath);
[[nodiscard]] Result<Board> readBoardFile(const std::string& path);
[[nodiscard]] Status writeBoardFile(const std::string& path, const Board& board);

}  // namespace fitscope
