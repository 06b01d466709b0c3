#pragma once

#include "core/pipeline/classical_dictionary.h"

class QWidget;

namespace revisage {

/// Says what went into a new dictionary, and lists the photos that were skipped.
void show_dictionary_report(QWidget* parent, const DictionaryRecipe& recipe, const DictionaryReport& report);

}  // namespace revisage
