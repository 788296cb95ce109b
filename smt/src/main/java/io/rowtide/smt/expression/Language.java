package io.rowtide.smt.expression;

import static java.util.stream.Collectors.joining;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** CEL as expressions have it. It reaches no file, clock or Java class, and always ends. */
final class Language {
  static final int LONGEST = 10_000;

  private static final CelOptions OPTIONS =
      CelOptions.current()
          .maxParseRecursionDepth(100)
          .comprehensionMaxIterations(100_000)
          .maxRegexProgramSize(10_000)
          .enableHeterogeneousNumericComparisons(true)
          .evaluateCanonicalTypesToNativeValues(true)
          .build();

  static final Cel CEL = build();

  private Language() {}

  private static Cel build() {
    CelStringExtensions strings =
        CelExtensions.strings(EnumSet.complementOf(EnumSet.of(CelStringExtensions.Function.JOIN)));
    CelBuilder cel =
        CelFactory.plannerCelBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addCompilerLibraries(strings, CelExtensions.math())
            .addRuntimeLibraries(strings, CelExtensions.math());
    // CEL's own know only ASCII.
    addTextFunction(cel, "upper", text -> text.toUpperCase(Locale.ROOT));
    addTextFunction(cel, "lower", text -> text.toLowerCase(Locale.ROOT));
    addJoin(cel);
    return cel.build();
  }

  /** CEL's own writes a word for each NULL. This one passes over them, as SQL's does. */
  private static void addJoin(CelBuilder cel) {
    String overload = "list_join_string";
    CelType text = SimpleType.STRING;
    cel.addFunctionDeclarations(
            CelFunctionDecl.newFunctionDeclaration(
                "join",
                CelOverloadDecl.newMemberOverload(overload, text, ListType.create(text), text)))
        .addFunctionBindings(
            CelFunctionBinding.from(overload, List.class, String.class, Language::join));
  }

  private static String join(List<?> parts, String separator) {
    return parts.stream()
        .filter(part -> !(part instanceof NullValue))
        .map(String::valueOf)
        .collect(joining(separator));
  }

  private static void addTextFunction(
      CelBuilder cel, String name, CelFunctionOverload.Unary<String> function) {
    String overload = "string_" + name;
    cel.addFunctionDeclarations(
            CelFunctionDecl.newFunctionDeclaration(
                name,
                CelOverloadDecl.newMemberOverload(overload, SimpleType.STRING, SimpleType.STRING)))
        .addFunctionBindings(CelFunctionBinding.from(overload, String.class, function));
  }
}
