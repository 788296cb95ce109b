package io.rowtide.tests;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the main sources to the layers that docs/internals/architecture.md describes. */
class LayersTest {
  private static final String ROOT = "io.rowtide.";
  private static final String PACKAGE_INFO = "package-info.java";
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.rowtide");

  @ParameterizedTest
  @CsvSource({
    "core, core",
    "source, core",
    "smt, core",
    "converter, core",
    "sink, core",
    "lake, core source sink",
    "cluster, core source smt sink lake",
    "console, core source smt sink cluster",
    "cli, core source smt converter sink cluster console"
  })
  void aModuleUsesOnlyThoseBeneathIt(String module, String beneath) {
    var foreign = resideInAPackage(ROOT + ".").and(not(resideInAPackage(ROOT + module + "..")));
    for (String allowed : beneath.split(" ", -1)) {
      foreign = foreign.and(not(resideInAPackage(ROOT + allowed + "..")));
    }
    noClasses()
        .that()
        .resideInAPackage(ROOT + module + "..")
        .should()
        .dependOnClassesThat(foreign)
        .check(MAIN);
  }

  @ParameterizedTest(name = "{0} does not use {1}")
  @CsvSource({
    "source.capture.., source.method..",
    "source.capture.., source.engine..",
    "source.method.., source.engine..",
    "sink.store.., sink.apply..",
    "sink.store.., sink.intake..",
    "cli.., console.*.."
  })
  void aLayerDoesNotUse(String layer, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage(ROOT + layer)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ROOT + forbidden)
        .check(MAIN);
  }

  @ParameterizedTest
  @CsvSource({
    "sink.task..",
    "sink.intake..",
    "sink.apply..",
    "sink.masking..",
    "sink.ledger..",
    "sink.type..",
    "sink.store"
  })
  void theSinkKnowsNoJdbcAboveItsStores(String layer) {
    noClasses()
        .that()
        .resideInAPackage(ROOT + layer)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.sql..", "javax.sql..", ROOT + "core.jdbc..", ROOT + "sink.store.jdbc..")
        .check(MAIN);
  }

  @ParameterizedTest
  @CsvSource({"source.engine", "sink.store.jdbc.engine"})
  void enginesDoNotUseEachOther(String engines) {
    slices().matching(ROOT + engines + ".(*)..").should().notDependOnEachOther().check(MAIN);
  }

  @ParameterizedTest
  @CsvSource({"source.engine, source.CaptureMethod", "sink.store.jdbc.engine, sink.TargetEngines"})
  void onlyTheRegistrationNamesAnEngine(String engines, String registration) {
    noClasses()
        .that()
        .resideOutsideOfPackage(ROOT + engines + ".*..")
        .and(not(belongToAnyOf(MAIN.get(ROOT + registration).reflect())))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(ROOT + engines + ".*..")
        .check(MAIN);
  }

  @Test
  void noTwoClassesShareAName() throws IOException {
    var byName =
        mainSources().stream()
            .filter(file -> !file.endsWith(PACKAGE_INFO))
            .collect(groupingBy(Path::getFileName));

    assertThat(byName.values()).filteredOn(files -> files.size() > 1).isEmpty();
  }

  @Test
  void everyPackageSaysWhatItDoes() throws IOException {
    assertThat(mainSources().stream().map(file -> file.resolveSibling(PACKAGE_INFO)).distinct())
        .allSatisfy(info -> assertThat(info).content().containsPattern("\\A/\\*\\*[\\s*]+\\S*\\w"));
  }

  private static List<Path> mainSources() throws IOException {
    List<Path> sources = new ArrayList<>();
    try (Stream<Path> modules = Files.list(Path.of(".."))) {
      for (Path root :
          modules
              .map(module -> module.resolve("src/main/java"))
              .filter(Files::isDirectory)
              .toList()) {
        try (Stream<Path> files = Files.walk(root)) {
          files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
        }
      }
    }
    assertThat(sources).as("the main sources").isNotEmpty();
    return sources;
  }
}
