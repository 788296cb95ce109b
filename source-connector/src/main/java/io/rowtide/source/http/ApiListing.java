package io.rowtide.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.method.extract.ExtractSettings;
import io.rowtide.source.method.extract.Extractor;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.JsonRecords;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.extract.spool.RecordSettings;
import io.rowtide.source.method.extract.spool.TextDecoding;
import io.rowtide.source.method.query.QuerySettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;

/** One pass through a table's listing, from its first page to its last. */
record ApiListing(Settings settings, TableId table, ApiClient client, RecordCollector collector) {
  /** The bookmark of the cursor from which changes are asked for. */
  private static final String SINCE = "since";

  /** The bookmark of the highest cursor that any listing has had. */
  private static final String HIGHEST = "highest";

  Optional<Map<String, String>> read(Extractor.Extent extent, Map<String, String> bookmarks)
      throws ExtractException, InterruptedException {
    boolean isSample = extent == Extractor.Extent.SAMPLE;
    URI start =
        ApiAddress.of(settings.get(HttpSettings.URL), settings.get(HttpSettings.PATH, table));
    String since = bookmarks.getOrDefault(SINCE, "");
    Pagination pagination =
        new Pagination(
            settings,
            table,
            extent == Extractor.Extent.CHANGES && !since.isEmpty()
                ? ApiAddress.with(start, settings.get(HttpSettings.CURSOR_PARAMETER, table), since)
                : start);
    String highest = bookmarks.getOrDefault(HIGHEST, "");
    long records = 0;
    ApiPage first = null;
    int pages = 0;
    Optional<URI> next = Optional.of(pagination.first());
    while (next.isPresent() && !(isSample && records > 0)) {
      String name = pageName(start, ++pages);
      ApiClient.Response response =
          client.get(
              next.get(), name, isSample ? ApiClient.Patience.SAMPLE : ApiClient.Patience.LISTING);
      ApiPage page = parse(response, name);
      first = pages == 1 ? page : first;
      records += page.records();
      highest = ApiPage.later(highest, page.highest());
      // A record may change after its page was read, with a lower cursor than a later page has.
      since = pages == 1 ? highest : since;
      // A full sample has not been read to its end, where the next page is named.
      next = collector.isFull() ? Optional.empty() : pagination.after(response, page, name);
    }
    if (extent == Extractor.Extent.ALL
        && pages > 1
        && first != null
        && !first.lastKey().isEmpty()) {
      readTopAgain(start, first);
    }
    if (ExtractSettings.mode(settings, table) != QuerySettings.Mode.INCREMENTAL) {
      return Optional.of(Map.of());
    } else if (records > 0 && highest.isEmpty()) {
      throw ExtractException.refused(
          "no record has a value in %s.".formatted(settings.get(HttpSettings.CURSOR_COLUMN, table)),
          ExtractException.set(
              HttpSettings.CURSOR_COLUMN, "<the field that rises when a record changes>"));
    }
    return records == 0 && extent == Extractor.Extent.CHANGES
        ? Optional.empty()
        : Optional.of(Map.of(SINCE, since, HIGHEST, highest));
  }

  /**
   * Where the latest change comes first, a record that changes during a listing moves to a page
   * that has been read, and would be taken for deleted. All such records are above the old first
   * page.
   */
  private void readTopAgain(URI start, ApiPage first)
      throws ExtractException, InterruptedException {
    Pagination pagination = new Pagination(settings, table, start);
    Optional<URI> next = Optional.of(pagination.first());
    for (int number = 1; next.isPresent(); number++) {
      String name = pageName(start, number);
      ApiClient.Response response = client.get(next.get(), name, ApiClient.Patience.LISTING);
      ApiPage page = parse(response, name);
      next = page.endsWithin(first) ? Optional.empty() : pagination.after(response, page, name);
    }
  }

  private static String pageName(URI start, int number) {
    return "page %s of %s".formatted(number, start.getPath().isEmpty() ? "/" : start.getPath());
  }

  private ApiPage parse(ApiClient.Response response, String name) throws ExtractException {
    ApiPage page = new ApiPage(settings, table, collector);
    collector.beginPart(name);
    try (Reader text = TextDecoding.reader(new ByteArrayInputStream(response.body()), UTF_8)) {
      if (!new JsonRecords(collector, settings.get(RecordSettings.RECORDS, table), page).read(text)
          && response.body().length > 0) {
        throw ExtractException.outage("%s has only white space.".formatted(name));
      }
    } catch (IOException never) {
      throw new UncheckedIOException(never);
    }
    return page;
  }
}
