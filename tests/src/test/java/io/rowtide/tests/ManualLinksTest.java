package io.rowtide.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every link within the manual leads to a file that exists, and to a heading that it has. */
class ManualLinksTest {
  private static final Path HOME = Path.of("..");
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern CODE_SPAN = Pattern.compile("`[^`\n]*`");
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    List<Path> pages =
        new ArrayList<>(List.of(HOME.resolve("README.md"), HOME.resolve("CHANGELOG.md")));
    pages.addAll(pagesIn("docs"));
    pages.addAll(pagesIn("config-examples"));

    List<String> sound = new ArrayList<>();
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (String link : linksOf(page)) {
        (leadsSomewhere(page, link) ? sound : broken).add(HOME.relativize(page) + " -> " + link);
      }
    }

    assertThat(broken).isEmpty();
    assertThat(sound).hasSizeGreaterThan(pages.size());
  }

  private static boolean leadsSomewhere(Path page, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path file = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
    return Files.exists(file) && (parts.length == 1 || anchorsOf(file).contains(parts[1]));
  }

  private static List<Path> pagesIn(String folder) throws IOException {
    try (Stream<Path> files = Files.walk(HOME.resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
    }
  }

  private static List<String> linksOf(Path page) throws IOException {
    String prose = CODE_SPAN.matcher(withoutCodeBlocks(page)).replaceAll("");
    return LOCAL_LINK.matcher(prose).results().map(link -> link.group(1)).toList();
  }

  /** GitHub's rule: lower case, no punctuation, and a hyphen for each space. */
  private static List<String> anchorsOf(Path page) throws IOException {
    return HEADING
        .matcher(withoutCodeBlocks(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("(?U)[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String withoutCodeBlocks(Path page) throws IOException {
    return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
  }
}
