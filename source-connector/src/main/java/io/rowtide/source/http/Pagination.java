package io.rowtide.source.http;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.http.HttpSettings.Paging;
import io.rowtide.source.method.extract.spool.ExtractException;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds each next page of one listing. Rows are deleted for being absent from a listing, so it ends
 * one only where nothing says that more could follow.
 */
final class Pagination {
  private static final Pattern NEXT_LINK =
      Pattern.compile("(?i)<([^>]*)>[^<]*?;\\s*rel\\s*=\\s*(\"([^\"]* )?next[\" ]|next\\b)");
  private static final int MOST_EMPTY_PAGES = 1000;

  private final Paging paging;
  private final URI first;
  private final String parameter;
  private final String nextPath;
  private final String morePath;
  private final Set<Long> digests = new HashSet<>();
  private int emptyPages;
  private long offset;

  /** The key with which the next page must begin, if it has been asked to repeat one. */
  private List<String> overlap = List.of();

  Pagination(Settings settings, TableId table, URI first) {
    this.first = first;
    paging = settings.get(HttpSettings.PAGING, table).orElseThrow();
    parameter = settings.get(HttpSettings.PARAMETER, table);
    nextPath = settings.get(HttpSettings.NEXT, table);
    morePath = settings.get(HttpSettings.MORE, table);
  }

  URI first() {
    return paging == Paging.OFFSET ? ApiAddress.with(first, parameter, "0") : first;
  }

  /** Empty after the last page. */
  Optional<URI> after(ApiClient.Response response, ApiPage page, String name)
      throws ExtractException {
    emptyPages = page.records() == 0 ? emptyPages + 1 : 0;
    if (emptyPages > MOST_EMPTY_PAGES || (page.records() > 0 && !digests.add(page.digest()))) {
      throw misdescribed(
          "%s brings nothing new, so the listing would never end.".formatted(name),
          HttpSettings.PARAMETER);
    }
    Optional<String> link =
        response.links().stream()
            .flatMap(header -> NEXT_LINK.matcher(header).results())
            .map(match -> match.group(1))
            .findFirst();
    Optional<String> named =
        page.value(nextPath).filter(text -> !nextPath.isEmpty() && !text.matches("|false"));
    Optional<URI> next =
        switch (paging) {
          case NONE -> Optional.empty();
          case OFFSET -> byOffset(page);
          case CURSOR ->
              (nextPath.isEmpty() ? page.lastKey().stream().findFirst() : named)
                  .map(cursor -> ApiAddress.with(first, parameter, cursor));
          case LINK -> follow(response, nextPath.isEmpty() ? link : named, name);
        };
    if (!morePath.isEmpty() && response.body().length == 0 && !digests.isEmpty()) {
      throw ExtractException.outage(
          "%s is empty, though the page before it says that more follow.".formatted(name));
    } else if (!morePath.isEmpty() && response.body().length > 0) {
      String more = page.value(morePath).orElse("");
      if (!more.matches("true|false")) {
        throw misdescribed(
            "%s has no true or false at %s.".formatted(name, morePath), HttpSettings.MORE);
      } else if (more.equals("true") && next.isEmpty()) {
        throw ExtractException.outage(
            "%s says that more pages follow, but not where.".formatted(name),
            ExtractException.set(HttpSettings.NEXT, "<where the next cursor is>"));
      }
      return next.filter(any -> more.equals("true"));
    }
    boolean endsByRecords =
        paging == Paging.OFFSET || (paging == Paging.CURSOR && nextPath.isEmpty());
    Optional<String> sign = page.signOfMore().or(() -> link.map(any -> "its Link header"));
    if (next.isEmpty()
        && sign.isPresent()
        && !endsByRecords
        && page.value(nextPath).isEmpty()
        && page.records() > 0
        && digests.size() == 1) {
      throw misdescribed(
          "%s would be the last, but %s says that more follow.".formatted(name, sign.get()),
          paging == Paging.NONE ? HttpSettings.PAGING : HttpSettings.NEXT);
    }
    return next;
  }

  private static Optional<URI> follow(
      ApiClient.Response response, Optional<String> link, String name) throws ExtractException {
    return link.isEmpty()
        ? Optional.empty()
        : Optional.of(ApiAddress.follow(response.address(), link.get(), "the link after " + name));
  }

  /**
   * A delete on an earlier page moves the rest up, and one would be missed. So each page is asked
   * to repeat the last record. A short page is not the end, since servers cap what is asked for.
   */
  private Optional<URI> byOffset(ApiPage page) throws ExtractException {
    if (!overlap.isEmpty() && !page.has(overlap)) {
      throw ExtractException.outage(
          "its records keep moving between pages while they are listed.",
          ExtractException.set(
              HttpSettings.PATH, "<an address that sorts the records by their key>"));
    } else if (page.records() == (overlap.isEmpty() ? 0 : 1)) {
      return Optional.empty();
    }
    overlap = page.records() > 1 ? page.lastKey() : List.of();
    offset += page.records() - (overlap.isEmpty() ? 0 : 1);
    return Optional.of(ApiAddress.with(first, parameter, Long.toString(offset)));
  }

  private static ExtractException misdescribed(String reason, Setting<?> setting) {
    return ExtractException.refused(
        reason, ExtractException.set(setting, "<as the API's reference has it>"));
  }
}
