package io.rowtide.lake.export;

import io.rowtide.lake.export.Manifest.Published;
import io.rowtide.lake.type.CellTests;
import io.rowtide.sink.store.RowPredicate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Looks for a value in every file that some exports have written, the staged ones too. */
final class RowSearch {
  private RowSearch() {}

  static boolean finds(List<Export> exports, RowPredicate filter) throws IOException {
    Predicate<String> test = CellTests.ofText(filter);
    for (Export export : exports) {
      Manifest manifest = export.manifest();
      List<Published> files = new ArrayList<>(export.files());
      manifest.staged.forEach(file -> files.add(new Published(file.key(), file.version())));
      files.removeIf(file -> !manifest.layoutOf(file.version()).names().contains(filter.column()));
      Export.RowVisitor passesOver =
          row -> {
            String text = row.text(filter.column());
            return text == null || !test.test(text);
          };
      if (!export.scan(files, passesOver)) {
        return true;
      }
    }
    return false;
  }
}
