package io.rowtide.source.http;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.http.HttpSettings.Paging;
import io.rowtide.source.method.extract.ExtractSettings;
import io.rowtide.source.method.extract.Extractor;
import io.rowtide.source.method.extract.ExtractorType;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.query.QuerySettings;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Describes the HTTP source to query capture. */
public final class HttpSourceType implements ExtractorType {
  @Override
  public String engine() {
    return "http";
  }

  @Override
  public List<Setting<?>> settings() {
    return HttpSettings.ALL;
  }

  @Override
  public void check(Settings settings, TableId table, Problems problems) {
    ApiLogin.check(settings, problems);
    if (settings.get(HttpSettings.PATH, table).matches("(?is)https?://.*|.*#.*")) {
      problems.add(
          settings.keyOf(HttpSettings.PATH, table),
          "Write only what follows connection.url, such as /v1/customers.");
    }
    Paging paging = settings.get(HttpSettings.PAGING, table).orElse(null);
    if (paging == null) {
      problems.add(
          HttpSettings.PAGING,
          "Say how the listing of %s goes on after its first page: cursor, offset, link or none."
              .formatted(table));
    } else if ((paging == Paging.CURSOR || paging == Paging.OFFSET)
        && settings.get(HttpSettings.PARAMETER, table).isEmpty()) {
      problems.add(
          HttpSettings.PARAMETER,
          "Name the query parameter that asks for the next page of %s, such as cursor or offset."
              .formatted(table));
    } else if (paging == Paging.CURSOR
        && settings.get(HttpSettings.NEXT, table).isEmpty()
        && settings.get(SourceSettings.KEY_COLUMNS, table).size() != 1) {
      problems.add(
          HttpSettings.NEXT,
          "Say where a response of %s has its next cursor. If that is the key of its last record, name that one field in key.columns."
              .formatted(table));
    }
    if (ExtractSettings.mode(settings, table) == QuerySettings.Mode.INCREMENTAL) {
      for (Setting<String> needed :
          List.of(HttpSettings.CURSOR_COLUMN, HttpSettings.CURSOR_PARAMETER)) {
        if (settings.get(needed, table).isEmpty()) {
          problems.add(
              needed,
              "Incremental mode needs %s for %s. Set it, or use mode=compare."
                  .formatted(needed.key(), table));
        }
      }
    }
  }

  @Override
  public Extractor open(Settings settings) {
    ApiClient client = new ApiClient(settings);
    return new Extractor() {
      @Override
      public Optional<Map<String, String>> extract(
          TableId table, Extent extent, Map<String, String> bookmarks, RecordCollector collector)
          throws ExtractException, InterruptedException {
        return new ApiListing(settings, table, client, collector).read(extent, bookmarks);
      }

      /** Java 17's client ends when it is collected. */
      @Override
      public void close() {}
    };
  }

  @Override
  public boolean keepsLoadedRows() {
    return false;
  }

  /** A record that changes while it is listed can be on two pages. */
  @Override
  public boolean lastRecordWins(QuerySettings.Mode mode) {
    return true;
  }
}
