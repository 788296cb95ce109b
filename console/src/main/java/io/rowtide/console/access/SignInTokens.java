package io.rowtide.console.access;

import io.rowtide.console.state.ConsoleStateFolder;
import io.rowtide.core.Digest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One-time links, and the sessions that they open. Only the hashes of their tokens are kept. */
public final class SignInTokens {
  static final Duration SESSION_LIFE = Duration.ofDays(30);

  private static final Duration LINK_LIFE = Duration.ofDays(1);
  private static final String FILE = "sign-ins.json";
  private static final SecureRandom RANDOM = new SecureRandom();

  record Token(String hash, boolean isLink, ConsoleUser user, long expiresMs) {}

  private final ConsoleStateFolder folder;
  private final Map<String, Token> tokens = new HashMap<>();

  public SignInTokens(ConsoleStateFolder folder) {
    this.folder = folder;
    folder.read(FILE, Token.class).forEach(token -> tokens.put(token.hash(), token));
  }

  /** The token of a link. */
  public synchronized String invite(ConsoleUser user) {
    return issue(true, user, LINK_LIFE);
  }

  /** Uses a link up, for the token of a session. */
  synchronized Optional<String> redeem(String link) {
    Optional<Token> found = find(link, true);
    found.ifPresent(token -> tokens.remove(token.hash()));
    return found.map(token -> issue(false, token.user(), SESSION_LIFE));
  }

  synchronized Optional<ConsoleUser> userOf(String session) {
    return find(session, false).map(Token::user);
  }

  synchronized void signOut(String session) {
    tokens.remove(hash(session));
    save();
  }

  /** Those who have a session, or a link to one. */
  synchronized List<ConsoleUser> users() {
    return tokens.values().stream()
        .filter(SignInTokens::isLive)
        .map(Token::user)
        .distinct()
        .sorted(Comparator.comparing(ConsoleUser::name))
        .toList();
  }

  /** Whom a link would sign in. */
  synchronized Optional<ConsoleUser> invited(String link) {
    return find(link, true).map(Token::user);
  }

  /**
   * Returns false, and does nothing, if it would leave no editor signed in and must leave one. A
   * link does not count, since nobody may have it.
   */
  synchronized boolean revoke(String name, boolean mustLeaveAnEditor) {
    if (mustLeaveAnEditor && editorSessions().allMatch(token -> token.user().name().equals(name))) {
      return false;
    }
    tokens.values().removeIf(token -> token.user().name().equals(name));
    save();
    return true;
  }

  synchronized boolean isOnlyEditorSession(String session) {
    return editorSessions().map(Token::hash).toList().equals(List.of(hash(session)));
  }

  private Stream<Token> editorSessions() {
    return tokens.values().stream()
        .filter(token -> isLive(token) && !token.isLink())
        .filter(token -> token.user().role() == ConsoleUser.Role.EDITOR);
  }

  private String issue(boolean isLink, ConsoleUser user, Duration life) {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    String token = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    tokens.put(
        hash(token),
        new Token(hash(token), isLink, user, System.currentTimeMillis() + life.toMillis()));
    save();
    return token;
  }

  private Optional<Token> find(String token, boolean isLink) {
    return Optional.ofNullable(tokens.get(hash(token)))
        .filter(found -> found.isLink() == isLink && isLive(found));
  }

  private void save() {
    tokens.values().removeIf(token -> !isLive(token));
    folder.write(FILE, tokens.values());
  }

  private static boolean isLive(Token token) {
    return token.expiresMs() > System.currentTimeMillis();
  }

  private static String hash(String token) {
    return Digest.hex(64, token);
  }
}
