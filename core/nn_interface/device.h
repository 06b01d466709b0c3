#pragma once

namespace revisage {

enum class Device { automatic, cpu, cuda };

}  // namespace revisage
