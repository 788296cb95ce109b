package io.rowtide.smt.expression;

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
import java.util.StringJoiner;

/** CEL as expressions have it. It reaches no file, clock or Java class, and always ends. */
final class CelEnvironment {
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

  private CelEnvironment() {}

  private static Cel build() {
    CelStringExtensions strings =
        CelExtensions.strings(
            EnumSet.complementOf(
                EnumSet.of(
                    CelStringExtensions.Function.JOIN, CelStringExtensions.Function.REPLACE)));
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
    addReplace(cel);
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
            CelFunctionBinding.from(overload, List.class, String.class, CelEnvironment::join));
  }

  private static String join(List<?> parts, String separator) {
    StringJoiner joined = new StringJoiner(separator);
    for (Object part : parts) {
      if (!(part instanceof NullValue)) {
        EvaluationLimits.check(joined.add(String.valueOf(part)).length());
      }
    }
    return joined.toString();
  }

  /** CEL's own has no bound on what it builds, and each call can square a text's length. */
  private static void addReplace(CelBuilder cel) {
    String all = "string_replace_all";
    String some = "string_replace_some";
    CelType text = SimpleType.STRING;
    cel.addFunctionDeclarations(
            CelFunctionDecl.newFunctionDeclaration(
                "replace",
                CelOverloadDecl.newMemberOverload(all, text, text, text, text),
                CelOverloadDecl.newMemberOverload(some, text, text, text, text, SimpleType.INT)))
        .addFunctionBindings(
            CelFunctionBinding.fromOverloads(
                "replace",
                CelFunctionBinding.from(
                    all,
                    List.of(String.class, String.class, String.class),
                    CelEnvironment::replace),
                CelFunctionBinding.from(
                    some,
                    List.of(String.class, String.class, String.class, Long.class),
                    CelEnvironment::replace)));
  }

  /** An empty text is found before each character, and at the end. */
  private static String replace(Object[] arguments) {
    String text = (String) arguments[0];
    String old = (String) arguments[1];
    long left = arguments.length > 3 ? (Long) arguments[3] : -1;
    StringBuilder result = new StringBuilder();
    int from = 0;
    for (int at = text.indexOf(old); at >= 0 && left != 0; left = Math.max(-1, left - 1)) {
      EvaluationLimits.check(result.append(text, from, at).append((String) arguments[2]).length());
      from = at + old.length();
      if (old.isEmpty()) {
        at = at < text.length() ? text.offsetByCodePoints(at, 1) : -1;
      } else {
        at = text.indexOf(old, from);
      }
    }
    return result.append(text, from, text.length()).toString();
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
