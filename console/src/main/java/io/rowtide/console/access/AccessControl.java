package io.rowtide.console.access;

import io.javalin.config.RoutesConfig;
import io.javalin.http.ConflictResponse;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.SameSite;
import io.javalin.http.UnauthorizedResponse;
import io.rowtide.cluster.UserException;
import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Stands before every route. Under {@code /api}, reading takes a viewer and anything but a GET
 * takes an editor, so a new route is guarded without asking to be.
 */
public final class AccessControl {
  /** A page of another site cannot add a header, since no CORS request is ever allowed. */
  public static final String OWN_PAGE = "X-Rowtide-Console";

  private static final String SIGN_IN = "/api/sign-in";
  private static final String SIGN_OUT = "/api/sign-out";
  private static final String USER = "user";
  private static final String ACTION = "action";
  private static final String SUBJECT = "subject";
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

  record Link(String token) {}

  private final SignInTokens signIns;
  private final AuditLog audit;
  private final Optional<URI> url;
  private final Function<Context, Optional<ConsoleUser>> proxiedUser;

  /** {@code proxiedUser} gives the user whom a single sign-on proxy names in a request. */
  public AccessControl(
      SignInTokens signIns,
      AuditLog audit,
      Optional<URI> url,
      Function<Context, Optional<ConsoleUser>> proxiedUser) {
    this.signIns = signIns;
    this.audit = audit;
    this.url = url;
    this.proxiedUser = proxiedUser;
  }

  public void protect(RoutesConfig routes) {
    routes.before(this::checkSite);
    routes.before("/api/*", this::checkUser);
    routes.after("/api/*", this::record);
    routes.post(SIGN_IN, this::signIn);
    routes.post(SIGN_OUT, this::signOut);
    routes.get("/api/me", context -> context.json(userOf(context).orElseThrow()));
    routes.get(
        "/api/team",
        context -> context.json(Map.of("users", signIns.users(), "audit", audit.latest())));
    routes.post("/api/team/invite", this::invite);
    routes.post("/api/team/revoke", this::revoke);
  }

  public Optional<ConsoleUser> userOf(Context context) {
    return proxiedUser.apply(context).or(() -> sessionOf(context).flatMap(signIns::userOf));
  }

  /** Says what the audit log is to call this request. */
  public static void auditAs(Context context, String action, String subject) {
    context.attribute(ACTION, action);
    context.attribute(SUBJECT, subject);
  }

  /**
   * Another site's name can be made to lead to loopback, and its pages would then count as ours.
   */
  private void checkSite(Context context) {
    context.header(
        "Content-Security-Policy",
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'");
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Referrer-Policy", "no-referrer");
    context.header("Cache-Control", "no-store");
    String host =
        String.valueOf(context.host()).replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT);
    if (!LOOPBACK.contains(host)
        && url.filter(own -> host.equalsIgnoreCase(own.getHost())).isEmpty()) {
      throw new ForbiddenResponse("The console does not answer to that name. Start it with --url.");
    }
  }

  private void checkUser(Context context) {
    boolean changes = !context.method().equals(HandlerType.GET);
    if (changes
        && (context.header(OWN_PAGE) == null
            || !Objects.requireNonNullElse(context.header("Sec-Fetch-Site"), "same-origin")
                .equals("same-origin"))) {
      throw new ForbiddenResponse("Only the console's own pages may ask for that.");
    } else if (context.path().equals(SIGN_IN)) {
      return;
    }
    ConsoleUser user =
        userOf(context)
            .orElseThrow(
                () ->
                    new UnauthorizedResponse(
                        "Sign in with a link from an editor, or the one that the console prints when it starts."));
    context.attribute(USER, user);
    if (changes && user.role() != ConsoleUser.Role.EDITOR && !context.path().equals(SIGN_OUT)) {
      auditAs(context, "request", context.path());
      throw new ForbiddenResponse("A viewer cannot change anything. Ask an editor.");
    }
  }

  private void record(Context context) {
    ConsoleUser user = context.attribute(USER);
    String action = context.attribute(ACTION);
    if (user != null && action != null) {
      int status = context.statusCode();
      String outcome =
          status < 400 ? "done" : status == HttpStatus.FORBIDDEN.getCode() ? "refused" : "failed";
      audit.add(user, action, Objects.requireNonNull(context.attribute(SUBJECT)), outcome);
    }
  }

  private void signIn(Context context) throws IOException {
    String link = JsonMessages.body(context, Link.class).token();
    ConsoleUser present = sessionOf(context).flatMap(signIns::userOf).orElse(null);
    ConsoleUser invited = signIns.invited(link).orElse(null);
    if (present != null && invited != null && !invited.equals(present) && !isConfirmed(context)) {
      throw new ConflictResponse(
          "You are signed in as %s, and this link is for %s. To use it here signs you out, and uses it up."
              .formatted(present.name(), invited.name()));
    }
    String session =
        signIns
            .redeem(link)
            .orElseThrow(
                () ->
                    new UnauthorizedResponse(
                        "That link has been used, or is over a day old. Ask for another."));
    Cookie cookie = new Cookie(cookieName(context), session);
    cookie.setHttpOnly(true);
    cookie.setSameSite(SameSite.STRICT);
    cookie.setSecure(url.filter(own -> "https".equals(own.getScheme())).isPresent());
    cookie.setMaxAge((int) SignInTokens.SESSION_LIFE.toSeconds());
    sessionOf(context).ifPresent(signIns::signOut);
    ConsoleUser user = signIns.userOf(session).orElseThrow();
    context.attribute(USER, user);
    auditAs(context, "sign in", "");
    context.cookie(cookie).json(user);
  }

  private void signOut(Context context) {
    if (sessionOf(context).filter(signIns::isOnlyEditorSession).isPresent()
        && proxiedUser.apply(context).isEmpty()
        && !isConfirmed(context)) {
      throw new ConflictResponse(
          "No other editor is signed in. To get in again you will need a link: make one under Team first, or restart the console, which prints one.");
    }
    sessionOf(context).ifPresent(signIns::signOut);
    context.removeCookie(cookieName(context)).json(Map.of());
  }

  private void invite(Context context) throws IOException {
    ConsoleUser user = JsonMessages.body(context, ConsoleUser.class);
    if (!user.name().matches("\\S.{0,99}")) {
      throw new UserException("Give the person a name of up to 100 characters, for the audit log.");
    }
    auditAs(context, "invite as " + user.role().name().toLowerCase(Locale.ROOT), user.name());
    context.json(new Link(signIns.invite(user)));
  }

  private void revoke(Context context) throws IOException {
    String name = JsonMessages.nameIn(context);
    auditAs(context, "revoke", name);
    // An editor whom a proxy signs in needs no session.
    if (!signIns.revoke(name, proxiedUser.apply(context).isEmpty())) {
      throw new ForbiddenResponse(
          "%s is the only editor who is signed in, so nobody could let anyone in again. Have another editor sign in first."
              .formatted(name));
    }
    context.json(Map.of());
  }

  /** A page that was answered with a conflict asks its user, and then sends the request so. */
  private static boolean isConfirmed(Context context) {
    return context.queryParam("confirmed") != null;
  }

  private static Optional<String> sessionOf(Context context) {
    return Optional.ofNullable(context.cookie(cookieName(context)));
  }

  /** A browser shares a host's cookies among its ports. */
  private static String cookieName(Context context) {
    return "rowtide_" + context.req().getLocalPort();
  }
}
