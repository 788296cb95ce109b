package io.rowtide.console.setup;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableMap;

import io.rowtide.console.change.SettingLabels;
import io.rowtide.console.mirror.ConsoleWording;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.ConnectWording;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Words the connectors' messages with the fields of the wizard, for a mirror that is yet to be
 * made.
 */
final class WizardWording implements FaultWording {
  /** The settings of those fields that the console's other forms have too. */
  private static final List<String> COMMON_SETTINGS =
      List.of(
          "connection.oauth.url",
          "connection.oauth.scope",
          "target.table",
          "target.path",
          "shard.column",
          "shard.value",
          "cursor.column",
          "write.mode",
          "drift.policy",
          "columns.future",
          "columns.keep");

  /** The label of the field that gives each setting. */
  private static final Map<String, String> LABELS =
      Stream.of(
              COMMON_SETTINGS.stream().map(key -> Map.entry(key, SettingLabels.of(key))),
              Stream.of(ExtractField.values()).map(field -> Map.entry(field.setting, field.label)),
              Stream.of(
                  Map.entry("tables", "Tables"),
                  Map.entry("tables.exclude", "Tables to leave out"),
                  Map.entry("topic.prefix", "Name"),
                  Map.entry(ApiSourceForm.TOKEN, "Secret"),
                  Map.entry("connection.token.header", "Header"),
                  Map.entry("request.rate", "Most requests in a second"),
                  Map.entry("cursor.parameter", "Cursor parameter"),
                  Map.entry("batch.rows", "Batch size"),
                  Map.entry("snapshot.chunk.rows", "Batch size"),
                  Map.entry(MirrorForm.MASK_RULES, "Mask"),
                  Map.entry(MirrorForm.MASK_SECRET, "Secret of the masks")))
          .flatMap(labels -> labels)
          .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  /** Phrases whose subject is not a field of the wizard's, in the order in which they apply. */
  private static final List<Map.Entry<String, String>> PHRASES =
      List.of(
          Map.entry(
              "connection.url, connection.user and connection.password", "it under Connections"),
          Map.entry("connection.url", "the URL"),
          Map.entry("connection.user", "the user"),
          Map.entry("connection.password", "the password"),
          Map.entry("target.url", "the URL"),
          Map.entry(" in tables matches", " in “Tables” matches"),
          Map.entry("topic.prefix or slot.name", "topic.prefix"),
          Map.entry("at compare.interval.ms", "about hourly"),
          Map.entry("request.timeout.ms", "a minute"),
          Map.entry(" with shard.column, which is shard_column in a file", " as shards"),
          Map.entry("write mode soft_delete", "write mode “Soft delete”"),
          Map.entry("write mode history", "write mode “History”"),
          Map.entry("This worker may not read", "Rowtide may not read"),
          Map.entry("of each worker, and", "of the console and of each worker, and"));

  private static final Map<String, String> POLICIES =
      Map.of(
          "evolve",
          "Follow",
          "auto_add",
          "Add new ones",
          "block_and_alert",
          "Hold for every change",
          "rescue",
          "Keep new ones as JSON");

  /** A key of one word counts only where it is a table's own, or begins a refusal of its value. */
  private static final Pattern SETTING =
      Pattern.compile(
          "(?<![\\w.\"`/])(?:table\\.(\\S+?\\.\\S+?)\\.(%1$s)|(?=\\w+\\.\\w|\\w+ is (?:not valid|required))(%1$s))(?!\\.?\\w)"
              .formatted(
                  LABELS.keySet().stream()
                      .sorted(Comparator.comparing(String::length).reversed())
                      .map(Pattern::quote)
                      .collect(joining("|"))));

  private static final Pattern WRITTEN_IN =
      Pattern.compile("with write\\.mode=(\\w+)(?:, which is now (\\w+))?");

  /** A connector's message, with fields in place of the settings that it names. */
  static String plain(String message) {
    String text =
        WRITTEN_IN
            .matcher(message)
            .replaceAll(
                found ->
                    "in the write mode "
                        + option(found.group(1))
                        + (found.group(2) == null ? "" : ", not " + option(found.group(2))));
    for (Map.Entry<String, String> phrase : PHRASES) {
      text = text.replace(phrase.getKey(), phrase.getValue());
    }
    return SETTING
        .matcher(text.replaceFirst("^the URL", "The URL"))
        .replaceAll(found -> Matcher.quoteReplacement(field(found)));
  }

  /** The field that gives a setting, or a table's own value of one. */
  static String fieldOf(String key) {
    return LABELS.entrySet().stream()
        .filter(label -> key.equals(label.getKey()) || key.endsWith("." + label.getKey()))
        .max(Comparator.comparing(label -> label.getKey().length()))
        .map(label -> quoted(label.getValue()))
        .orElse("A field");
  }

  @Override
  public String reword(String text, List<Fault> faults) {
    return plain(FaultWording.super.reword(text, faults));
  }

  /** Leaves out the remedies that no field can carry out, if the fault has any other. */
  @Override
  public String message(Fault fault) {
    List<Remedy> possible =
        fault.remedies().stream()
            .filter(remedy -> remedy.steps().stream().allMatch(WizardWording::hasField))
            .toList();
    boolean mends =
        possible.stream().anyMatch(it -> !it.steps().contains(RemedyStep.EXCLUDE_TABLE));
    return FaultWording.super.message(
        mends ? new Fault(fault.kind(), fault.table(), fault.cause(), possible) : fault);
  }

  /** A new mirror begins with a snapshot, so nobody need ask for one. */
  @Override
  public String remedy(Remedy remedy, @Nullable TableId table, boolean isAlternative) {
    List<RemedyStep> steps =
        remedy.steps().stream().filter(step -> !step.equals(RemedyStep.RESNAPSHOT)).toList();
    return FaultWording.super.remedy(
        steps.isEmpty() ? remedy : new Remedy(remedy.condition(), steps), table, isAlternative);
  }

  @Override
  public String order(RemedyStep step, @Nullable TableId table) {
    return switch (step.action()) {
      case EXCLUDE_TABLE ->
          "leave %s out, in the first step".formatted(Objects.toString(table, "the table"));
      case SOURCE_SETTING, SINK_SETTING -> setting(step, table);
      default -> "create the mirror, and " + new ConsoleWording().order(step, table);
    };
  }

  private static boolean hasField(RemedyStep step) {
    return switch (step.action()) {
      case SOURCE_SETTING, SINK_SETTING ->
          LABELS.containsKey(step.setting()) || step.setting().matches("mode|keyless");
      default -> true;
    };
  }

  private static String setting(RemedyStep step, @Nullable TableId table) {
    if (!hasField(step)) {
      return "make the connectors from JSON, since no field here can "
          + new ConnectWording().order(step, table);
    }
    return switch (step.setting()) {
      case "mode" -> "choose the strategy " + option(step.value());
      case "write.mode" -> "choose the write mode " + option(step.value());
      case "drift.policy" ->
          "choose %s for when the source's columns change"
              .formatted(quoted(POLICIES.getOrDefault(step.value(), step.value())));
      case "keyless" -> "tick the box that appends the rows of tables with no key";
      default ->
          step.value().matches("(?s)<[^<]*>")
              ? "in %s, write %s"
                  .formatted(fieldOf(step.setting()), StringUtils.strip(step.value(), "<>"))
              : "give %s the value %s".formatted(fieldOf(step.setting()), step.value());
    };
  }

  private static String field(MatchResult setting) {
    return setting.group(1) == null
        ? fieldOf(setting.group(3))
        : fieldOf(setting.group(2)) + " of " + setting.group(1);
  }

  /** A setting's value, as the form's list has it. */
  private static String option(String value) {
    return quoted(StringUtils.capitalize(value.replace('_', ' ')));
  }

  private static String quoted(String label) {
    return "“" + label + "”";
  }
}
