package io.rowtide.core.rule;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rowtide's transforms: the one list of their class names, and of the settings that hold their
 * rules. The constants' names go into digests that offsets and ledgers store.
 */
public enum TransformType {
  MASK("Mask", RuleSyntax.actions("users.email:hash")),
  SELECT("SelectColumns", RuleSyntax.COLUMNS),
  RENAME("RenameColumns", RuleSyntax.actions("users.name:full_name")),
  CAST("CastColumns", RuleSyntax.actions("users.id:bigint")),
  COMPUTE("ComputeColumns", RuleSyntax.COLUMN_EXPRESSIONS),
  FILTER("FilterRows", RuleSyntax.TABLE_EXPRESSIONS),
  FLATTEN("ChangeColumns", null),
  /** Someone else's transform, which may do anything; or one whose rules it will itself refuse. */
  UNKNOWN("", null);

  public static final String RULES = "rules";
  public static final String COLUMNS = "columns";
  public static final String COLUMNS_EXCLUDE = "columns.exclude";

  /** The setting that holds the key of a mask's hashes. */
  public static final String SECRET = "secret";

  static final String PACKAGE = "io.rowtide.smt.";

  private final String simpleName;

  @SuppressWarnings("ImmutableEnumChecker") // It has only final fields, and no state.
  private final @Nullable RuleSyntax syntax;

  TransformType(String simpleName, @Nullable RuleSyntax syntax) {
    this.simpleName = simpleName;
    this.syntax = syntax;
  }

  static TransformType named(String simpleName) {
    return Stream.of(values())
        .filter(type -> type.simpleName.equals(simpleName))
        .findAny()
        .orElse(UNKNOWN);
  }

  public String simpleName() {
    return simpleName;
  }

  public String className() {
    return PACKAGE + simpleName;
  }

  public List<String> ruleSettings() {
    if (syntax == null) {
      return List.of();
    }
    return this == SELECT ? List.of(COLUMNS, COLUMNS_EXCLUDE) : List.of(RULES);
  }

  /** The syntax of each of its {@link #ruleSettings}. */
  public RuleSyntax syntax() {
    return Objects.requireNonNull(syntax, "it has no rules");
  }

  /** Whether each of its rules either hides columns or keeps them in the clear. */
  public boolean canHide() {
    return this == MASK || this == SELECT;
  }

  /** Whether it can refuse a row for its values, which no check of the catalog foresees. */
  public boolean judgesValues() {
    return this == CAST || hasExpressions();
  }

  /** Whether its rules are CEL expressions, which may read any column. */
  public boolean hasExpressions() {
    return this == COMPUTE || this == FILTER;
  }
}
