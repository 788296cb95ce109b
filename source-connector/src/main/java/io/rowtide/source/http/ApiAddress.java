package io.rowtide.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.source.method.extract.spool.ExtractException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds the addresses of an API's pages, all of which are on its own host. */
final class ApiAddress {
  private static final Pattern NEEDS_ESCAPE =
      Pattern.compile("[^\\w!$&'()*+,./:;=?@~%-]|%(?!\\p{XDigit}{2})");

  private ApiAddress() {}

  static URI parse(String text) {
    if (!text.matches(
        "(?i)https?://([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\\[[0-9a-f:]+])(:[1-9]\\d{0,4})?(/[^?#\\s]*)?")) {
      throw new IllegalArgumentException(
          "Write an address such as https://api.example.com/v2, with no login and no query in it.");
    }
    URI address = resolve(URI.create("http:/"), text);
    if (address.getHost() == null || address.getPort() > 65_535) {
      throw new IllegalArgumentException(
          "Write an address such as https://api.example.com/v2, with a real host and port.");
    }
    return address;
  }

  /** Takes a path as people type it, with spaces or brackets. */
  static URI of(URI base, String path) {
    String joint = path.isEmpty() || path.startsWith("?") ? "" : "/";
    return URI.create(
        (joint.isEmpty() ? base.toString() : base.toString().replaceFirst("/+$", ""))
            + joint
            + escape(path.replaceFirst("^/+", "")));
  }

  /** The same address with one parameter added, or replaced. */
  static URI with(URI address, String parameter, String value) {
    String name = encode(parameter) + "=";
    String[] parts = address.toString().split("\\?", 2);
    Stream<String> others = parts.length == 1 ? Stream.empty() : Stream.of(parts[1].split("&", -1));
    return URI.create(
        Stream.concat(
                others.filter(each -> !each.isEmpty() && !each.startsWith(name)),
                Stream.of(name + encode(value)))
            .collect(joining("&", parts[0] + "?", "")));
  }

  /** Where a link or a redirect leads, which is refused unless that is the same server. */
  static URI follow(URI from, String link, String what) throws ExtractException {
    URI to;
    try {
      to = resolve(from, link.strip().replaceFirst("(?s)#.*", ""));
    } catch (IllegalArgumentException malformed) {
      throw ExtractException.refused(
          "%s is not an address.".formatted(what),
          ExtractException.set(HttpSettings.PAGING, "<how the listing goes on>"));
    }
    // A server behind a proxy often writes its own links with http.
    boolean sameServer =
        from.getHost().equalsIgnoreCase(to.getHost())
            && (port(from) == port(to)
                || (port(from) == 443 && to.getPort() < 0 && port(to) == 80));
    if (!sameServer) {
      throw ExtractException.refused(
          "%s leads to another server, %s, which gets no request and no credentials."
              .formatted(
                  what, to.getHost() == null ? "with no name" : to.getHost() + ":" + port(to)),
          Remedy.when(
              "If the API has moved there",
              RemedyStep.manual("name that server in connection.url")));
    }
    return URI.create(
        from.getScheme()
            + "://"
            + from.getRawAuthority()
            + to.getRawPath()
            + (to.getRawQuery() == null ? "" : "?" + to.getRawQuery()));
  }

  /** Java resolves a bare query against the folder, where the standard keeps the whole path. */
  private static URI resolve(URI from, String link) {
    String server = link.replaceFirst("(?s)^((?:\\w+:)?//[^/?]*)?.*", "$1");
    String rest = escape(link.substring(server.length()));
    return server.isEmpty() && rest.startsWith("?")
        ? URI.create(from.toString().split("\\?", 2)[0] + rest)
        : from.resolve(server + rest);
  }

  private static int port(URI address) {
    return address.getPort() >= 0
        ? address.getPort()
        : "https".equalsIgnoreCase(address.getScheme()) ? 443 : 80;
  }

  private static String escape(String text) {
    return NEEDS_ESCAPE.matcher(text).replaceAll(unfit -> encode(unfit.group()));
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
