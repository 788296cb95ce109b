package io.rowtide.sink.store.jdbc.dialect;

import io.rowtide.core.fault.Fault;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.NamingRules;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one server's SQL differs from the usual, as data. An engine fills it in once for each
 * connection, and {@link SqlStatements} and {@link TargetCatalog} write all their SQL from it.
 */
public final class SqlSyntax {
  /** The upsert that PostgreSQL brought in, and several engines have taken up. */
  public static final String ON_CONFLICT =
      "INSERT INTO {table} AS m ({columns}) SELECT {columns} FROM {rows} AS s ON CONFLICT ({key}) DO UPDATE SET {set excluded}";

  /** An {@link SqlTemplate#IS_LATEST} that compares keys as a join does. */
  public static final String NONE_LATER =
      "NOT EXISTS (SELECT 1 FROM {table} AS _rowtide_later WHERE {match _rowtide_later} AND _rowtide_later.{column} > {table}.{column})";

  private static final Pattern PLACEHOLDER_OR_QUOTE = Pattern.compile("\\{(\\w+(?: \\w+)?)}|'");

  /** A text, and the pattern that calls for it. */
  private record Case(Pattern pattern, String text) {}

  private final NamingRules names;
  private final Map<SqlTemplate, List<String>> texts = new EnumMap<>(SqlTemplate.class);
  private final Map<SqlTemplate, List<Case>> cases = new EnumMap<>(SqlTemplate.class);
  private final Map<SqlTemplate, Fault> refusals = new EnumMap<>(SqlTemplate.class);
  private final Set<SqlFeature> features = EnumSet.noneOf(SqlFeature.class);
  private final List<Case> escapes = new ArrayList<>(List.of(new Case(Pattern.compile("'"), "''")));
  private Set<String> transactionalWords = Set.of();
  private Set<String> sourceNames = Set.of();
  private String catalog = "";
  private long keyBytes = Long.MAX_VALUE;
  private int fetchSize = 4096;

  public SqlSyntax(NamingRules names, SqlFeature... features) {
    this.names = names;
    this.features.addAll(List.of(features));
  }

  /** Replaces a template's usual text. */
  public SqlSyntax set(SqlTemplate template, String... statements) {
    texts.put(template, List.of(statements));
    return this;
  }

  /** Gives a template another text for the types that match. The first case that matches counts. */
  public SqlSyntax when(SqlTemplate template, String typePattern, String text) {
    cases
        .computeIfAbsent(template, unused -> new ArrayList<>())
        .add(new Case(Pattern.compile(typePattern, Pattern.DOTALL), text));
    return this;
  }

  /** Blocks, with a fault, each table that needs a template which this server cannot run. */
  public SqlSyntax refuse(SqlTemplate template, Fault fault) {
    refusals.put(template, fault);
    return this;
  }

  /** Adds a regular replacement that text needs between quotes, besides doubling those. */
  public SqlSyntax escape(String pattern, String replacement) {
    escapes.add(new Case(Pattern.compile(pattern), replacement));
    return this;
  }

  /** Says that a statement which begins with any other word may commit its transaction. */
  public SqlSyntax transactionalWords(String... words) {
    transactionalWords = Set.of(words);
    return this;
  }

  /** What events call this engine where it is their source. */
  public SqlSyntax sourceNames(String... engines) {
    sourceNames = Set.of(engines);
    return this;
  }

  /** Puts a catalog's name before each table's schema. */
  public SqlSyntax catalog(String name) {
    catalog = name;
    return this;
  }

  /** The most bytes that the strings of a {@link SqlTemplate#PRIMARY_KEY} may be declared with. */
  public SqlSyntax keyBytes(long most) {
    keyBytes = most;
    return this;
  }

  /** The fetch size at which the driver does not hold a whole result. */
  public SqlSyntax streamingFetchSize(int rows) {
    fetchSize = rows;
    return this;
  }

  NamingRules names() {
    return names;
  }

  String catalogName() {
    return catalog;
  }

  int fetchSize() {
    return fetchSize;
  }

  boolean isNamed(String sourceEngine) {
    return sourceNames.contains(sourceEngine);
  }

  boolean isLongKey(long bytes) {
    return bytes > keyBytes;
  }

  boolean mayCommit(String firstWord) {
    return !transactionalWords.isEmpty() && !transactionalWords.contains(firstWord);
  }

  boolean has(SqlFeature feature) {
    return features.contains(feature);
  }

  boolean has(SqlTemplate template) {
    return hasCases(template) || !texts.getOrDefault(template, template.usual()).isEmpty();
  }

  boolean hasCases(SqlTemplate template) {
    return cases.containsKey(template);
  }

  /** A template's statements for a type, with their placeholders still in them. */
  List<String> texts(SqlTemplate template, String type) {
    Fault refusal = refusals.get(template);
    if (refusal != null) {
      throw new TableBlockedException(refusal);
    }
    for (Case special : cases.getOrDefault(template, List.of())) {
      if (special.pattern().matcher(type).matches()) {
        return List.of(special.text());
      }
    }
    return texts.getOrDefault(template, template.usual());
  }

  /**
   * Fills a text in one pass, so that braces in a table's name are never taken for placeholders.
   */
  String fill(String text, Function<String, @Nullable String> values) {
    StringBuilder filled = new StringBuilder();
    boolean inQuotes = false;
    int end = 0;
    for (Matcher found = PLACEHOLDER_OR_QUOTE.matcher(text); found.find(); ) {
      String name = found.group(1);
      if (name == null) {
        inQuotes = !inQuotes;
        continue;
      }
      String value = values.apply(name);
      if (value == null) {
        throw new IllegalArgumentException("There is no {%s} for: %s".formatted(name, text));
      }
      filled.append(text, end, found.start()).append(inQuotes ? escaped(value) : value);
      end = found.end();
    }
    return filled.append(text, end, text.length()).toString();
  }

  private String escaped(String text) {
    for (Case escape : escapes) {
      text = escape.pattern().matcher(text).replaceAll(escape.text());
    }
    return text;
  }
}
